// Package frame holds the systems of a client's frame, one to a file. Each exported function takes the parts of one
// client that its system may touch, and returns what runs every frame. Package systems orders them.
package frame
