package gltf

import (
	"cmp"
	"fmt"
)

type lightJSON struct {
	Type      string
	Color     *[3]float64
	Intensity *float64
	Range     float64
}

// Light shines from a node. A sun shines along the node's -Z. A spot light is read as a point.
type Light struct {
	Sun bool
	// Color is linear.
	Color [3]float64
	// Intensity is in candela, or for a sun in lux. Range is in the file's units, and zero if it is not given.
	Intensity, Range float64
}

func (r *reader) readLights() error {
	for i, in := range r.doc.Extensions.Lights.Lights {
		light := Light{in.Type == "directional", *cmp.Or(in.Color, &[3]float64{1, 1, 1}), *cmp.Or(in.Intensity, new(1.0)), in.Range}
		if err := checkNumbers(append(light.Color[:], light.Intensity, light.Range)); err != nil {
			return fmt.Errorf("light %d: %w", i, err)
		}
		r.out.Lights = append(r.out.Lights, light)
	}
	return nil
}
