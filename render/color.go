package render

import "github.com/go-gl/mathgl/mgl32"

// Color is red, green, blue and opacity from 0 to 1, as a colour picker shows
// them. The zero Color is invisible.
type Color struct{ R, G, B, A float32 }

// RGB returns an opaque colour from the web's notation, such as 0xff8800.
func RGB(hex uint32) Color {
	return Color{float32(hex>>16&0xff) / 255, float32(hex>>8&0xff) / 255, float32(hex&0xff) / 255, 1}
}

// Fade returns c with its opacity multiplied by a factor from 0 to 1.
func (c Color) Fade(factor float64) Color {
	c.A *= float32(max(0, min(factor, 1)))
	return c
}

// Mix returns c at t = 0 and other at t = 1.
func (c Color) Mix(other Color, t float64) Color {
	u := float32(max(0, min(t, 1)))
	return Color{c.R + (other.R-c.R)*u, c.G + (other.G-c.G)*u, c.B + (other.B-c.B)*u, c.A + (other.A-c.A)*u}
}

// orWhite is for the places where the zero Color means "no tint".
func (c Color) orWhite() Color {
	if c == (Color{}) {
		return Color{1, 1, 1, 1}
	}
	return c
}

func (c Color) premultiplied() Color { return Color{c.R * c.A, c.G * c.A, c.B * c.A, c.A} }

// additive is a premultiplied colour that covers nothing, so it only adds light.
func (c Color) additive() Color { return Color{c.R * c.A, c.G * c.A, c.B * c.A, 0} }

func (c Color) rgb() mgl32.Vec3 { return mgl32.Vec3{c.R, c.G, c.B} }
