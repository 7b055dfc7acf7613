// Package components holds the engine's components. They are plain data, and their `net` tags say how they
// replicate (see package netsync). Every game has them registered.
package components
