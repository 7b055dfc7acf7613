// Package tick holds the systems of a server's tick, one to a file. Each exported function takes the parts of one
// server that its system may touch, and returns what runs every tick. Package systems orders them.
package tick
