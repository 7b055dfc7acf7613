// Package tick holds the systems of a server's tick, one to a file. Each exported function readies its system for one
// server, with the queries and the scratch that it needs, and returns what runs every tick. Package game orders them.
package tick
