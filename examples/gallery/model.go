package main

import (
	"math"
	"os"
	"path/filepath"

	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/physics"
)

const playerHeightUnits = 56

// open loads a model twice: once to measure it, and then scaled to a player's height, with its feet on the floor.
func open(path string) (*model.Model, error) {
	folder := os.DirFS(filepath.Dir(path))
	name := filepath.Base(path)
	unscaled, err := model.Open(folder, name, model.Config{Scale: 1})
	if err != nil {
		return nil, err
	}

	bottom, top := verticalExtent(unscaled)
	scale := playerHeightUnits / (top - bottom)
	hasLimbs := unscaled.Reach() != 0
	return model.Open(folder, name, model.Config{
		Scale:  scale,
		Offset: physics.Vec3{Z: -bottom * scale},
		Fit:    !hasLimbs, // limbs are what shots hit, so fit some to the mesh if the file has none
	})
}

// verticalExtent returns the lowest and the highest Z of a model at rest.
func verticalExtent(m *model.Model) (bottom, top float64) {
	atRest := model.Figure{Model: m}
	bones := atRest.Bones(nil)

	bottom, top = math.Inf(1), math.Inf(-1)
	for _, mesh := range m.Meshes() {
		for _, vertex := range mesh.Vertices {
			z := vertex.Skin(bones).Z
			bottom = min(bottom, z)
			top = max(top, z)
		}
	}
	return bottom, top
}
