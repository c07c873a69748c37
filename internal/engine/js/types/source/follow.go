package source

// Follow returns what a name, or a member of an imported object, is declared as. It returns anything else as it is.
func (p *Program) Follow(d Decl) Decl {
	const mostHops = 6
	for range mostHops {
		n := Bare(Held(d.Node))
		next := Decl{}
		switch {
		case n.Is("identifier", "shorthand_property_identifier"):
			next = p.Lookup(d.File, n.Text(), Values)
		case n.Is("member_expression"):
			next = p.Member(p.Follow(Decl{File: d.File, Node: n.Field("object")}), n.Field("property").Text())
		case Required(n) != "":
			next = p.Export(p.Imported(d.File, Required(n)), Whole, Values)
		}
		if next.Node == nil {
			return Decl{File: d.File, Node: n}
		}
		d = next
	}
	return d
}

// Member returns what a module exports, or an object has, under a name. That may be the zero Decl.
func (p *Program) Member(holder Decl, name string) Decl {
	if holder.Node.Is("program") {
		return p.Export(holder.File, name, Values)
	}
	for _, part := range holder.Node.Parts() {
		if key, value := ObjectMember(part); key == name && holder.Node.Is("object") {
			return Decl{File: holder.File, Node: value}
		}
	}
	return Decl{}
}
