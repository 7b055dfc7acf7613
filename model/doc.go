// Package model reads characters and props from glTF 2.0, and poses them.
//
// A [Figure] is a model at one instant: a pure function of the model, an entity's components.Animation and pose, and
// a time, with the same bits on every CPU. The mesh that is drawn and the limbs that are hit both come from it, so
// they cannot disagree. The package draws nothing, and a dedicated server links it. docs/models.md is the manual.
package model
