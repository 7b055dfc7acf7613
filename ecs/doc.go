// Package ecs is a thin layer over Arche: named systems in an ordered [Schedule], a [Profiler] for them, and a query
// iterator that cannot leave the world locked. It does not hide Arche: use its worlds, filters and queries directly.
package ecs
