// Package frame holds the systems of a client's frame, one to a file. Each exported function readies its system for
// one client, with the queries and the scratch that it needs, and returns what runs every frame. Package game orders
// them.
package frame
