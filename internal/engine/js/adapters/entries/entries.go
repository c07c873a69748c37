// Package entries lists the adapters of libraries that have entry points.
package entries

import (
	"assay/internal/engine/js/adapters/commander"
	"assay/internal/engine/js/adapters/express"
	"assay/internal/engine/js/adapters/fastify"
	"assay/internal/engine/js/adapters/hono"
	"assay/internal/engine/js/adapters/nest"
	"assay/internal/engine/js/adapters/orm"
	"assay/internal/engine/js/adapters/react"
	"assay/internal/engine/js/doors"
)

// All are asked in this order.
var All = []doors.Adapter{
	react.Adapter,
	express.Adapter,
	fastify.Adapter,
	hono.Adapter,
	nest.Adapter,
	orm.Adapter,
	commander.Adapter,
}
