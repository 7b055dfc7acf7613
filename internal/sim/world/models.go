package world

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/model"
)

// maxModels keeps their hashes well inside a handshake.
const maxModels = 128

// AddModel registers a model, unless that has been done.
func (r *Registry) AddModel(m *model.Model) components.ModelID {
	switch known := slices.Index(r.models, m); {
	case m == nil:
		r.mistakes = append(r.mistakes, errors.New("AddModel was given nil: check the error of model.Open"))
	case known >= 0:
		return components.ModelID(known + 1)
	case len(r.models) == maxModels:
		r.mistakes = append(r.mistakes, fmt.Errorf("the model %s is one too many: a game has %d", m.Name(), maxModels))
	default:
		r.models = append(r.models, m)
		return components.ModelID(len(r.models))
	}
	return 0
}

// Model returns that of an animation, which may be nil. It is nil for an id that the game lacks, as one in a demo may be.
func (r *Registry) Model(a *components.Animation) *model.Model {
	if a == nil || a.Model == 0 || int(a.Model) > len(r.models) {
		return nil
	}
	return r.models[a.Model-1]
}

// HasModels reports whether the game has any.
func (r *Registry) HasModels() bool { return len(r.models) > 0 }
