package gpu

// DepthMap is a square texture of depths that can be drawn into. A shader reads it as a sampler2DShadow.
type DepthMap struct {
	Texture
	target uint32
	Side   int
}

// NewDepthMap makes one with a side in pixels.
func NewDepthMap(side int) DepthMap {
	t := bound(texture2D)
	return DepthMap{t, newDepthTarget(t.id, int32(side)), side}
}

// DrawTo sends what is drawn next to a square of the map, until the next [Clear].
func (d *DepthMap) DrawTo(x, y, side int) { drawTo(d.target, int32(x), int32(y), int32(side)) }

// Free releases the map. A second call does nothing.
func (d *DepthMap) Free() {
	d.Texture.Free()
	freeTarget(d.target)
	*d = DepthMap{}
}
