package render

import "github.com/hindsight/hindsight/render/internal/gpu"

// Quality trades the look of shadows for speed. Shapes, fog and the dark of a level's nearby rooms are the same at each, so
// none shows what another hides. A Quake map has its light baked in, and looks the same at all.
type Quality uint8

// The qualities.
const (
	// AutoQuality is Low on a phone or with no graphics card, Medium on Intel's, and otherwise High.
	AutoQuality Quality = iota
	// LowQuality has no sun shadows.
	LowQuality
	// MediumQuality has them to 200 m.
	MediumQuality
	// HighQuality has them sharper, and to 350 m.
	HighQuality
)

// SetQuality holds from the next frame on. A window starts at AutoQuality.
func (w *Window) SetQuality(q Quality) {
	switch {
	case q != AutoQuality:
		w.frame.quality = min(q, HighQuality)
	case gpu.Weak():
		w.frame.quality = LowQuality
	case gpu.Integrated():
		w.frame.quality = MediumQuality
	default:
		w.frame.quality = HighQuality
	}
}

// Quality returns the one in use, which is never AutoQuality.
func (w *Window) Quality() Quality { return w.frame.quality }

// sunlit reports whether the frame is lit by its sky, in linear space: if it has one, and no Quake map.
func (f *Frame) sunlit() bool { return f.sky && len(f.levelParts) == 0 }

func (f *Frame) castsShadows() bool { return f.sunlit() && f.quality > LowQuality }
