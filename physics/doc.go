// Package physics is geometry and movement that give the same bits on every
// CPU, so that a client can predict exactly what its server will compute.
//
// A level is a [World] of convex brushes, meshes and terrain, which boxes and rays are swept
// through. A [Shape] is a hitbox, a [Path] is a trajectory in closed form, and
// [MoveConfig.Move] walks, jumps and swims a player through any [Tracer].
// A [Solver] steps rigid bodies. Traces, moves and steps do not allocate.
//
// Z is up, yaw 0 faces +X and yaw 90 faces +Y. Angles are in degrees and times
// in seconds. A standing player is 56 units tall.
//
// # The same bits
//
// On some CPUs Go fuses x*y+z into one instruction that rounds once, and the
// trigonometry in package math differs for the same reason. Predicted code
// stays exact if it uses the methods here and writes its own products as
// float64(x*y)+z.
package physics
