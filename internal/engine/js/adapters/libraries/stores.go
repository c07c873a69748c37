package libraries

// DocumentStores are the packages whose rows have ObjectIds for keys, and RelationalStores those whose rows do not.
var (
	DocumentStores   = []string{"mongoose", "mongodb"}
	RelationalStores = []string{"typeorm", "@prisma/client"}
)
