// Package render opens a window, reads its input and draws a game, with no
// OpenGL in sight.
//
// Drawing is immediate: every frame, call [Window.Poll], [Window.Begin], the
// methods of [Frame] for all that should be seen, and [Window.Present]. The
// frame batches what it is given, so order matters only among 2D shapes, and a
// frame like the one before it allocates nothing. Only a [Level], [Mesh],
// [Texture], [Particles] and [Marks] outlive a frame.
//
// The world has z up, in the units and angles of package physics. The screen
// has its origin at the top left, in screen units: pixels divided by the
// display's scale, so that a layout keeps its size at high DPI.
//
// One goroutine, the one that called [Open], uses the window and all that is
// made from it.
package render
