package randomgame

import (
	"encoding/binary"
	"sync"
	"testing/fstest"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/physics"
)

// armJoint is the joint of the skeleton that its clip moves.
const armJoint = "arm"

// skeleton returns a model of one arm with a ball on it, and the clip "wave".
var skeleton = sync.OnceValue(func() *model.Model {
	const file = `{"asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[0]}],
"nodes":[{"name":"arm","children":[1]},{"name":"hitsphere_hand","translation":[0,0.5,0],"scale":[0.25,0.25,0.25]}],
"skins":[{"joints":[0]}],
"animations":[{"name":"wave","samplers":[{"input":0,"output":1}],"channels":[{"sampler":0,"target":{"node":0,"path":"translation"}}]}],
"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"SCALAR"},
{"bufferView":0,"byteOffset":12,"componentType":5126,"count":3,"type":"VEC3"}],
"bufferViews":[{"buffer":0,"byteLength":48}],"buffers":[{"uri":"wave.bin","byteLength":48}]}`
	seconds := []float32{0, 0.4, 0.8}
	places := []float32{0, 0, 0, 1, 1, 0, 0, 0, 0}
	keys, err := binary.Append(nil, binary.LittleEndian, append(seconds, places...))
	if err != nil {
		panic(err)
	}
	m, err := model.Open(fstest.MapFS{"arm.gltf": {Data: []byte(file)}, "wave.bin": {Data: keys}}, "arm.gltf", model.Config{})
	if err != nil {
		panic(err)
	}
	return m
})

// armOf returns where a picture has an entity's arm, if it has a skeleton.
func armOf(w *game.World, e game.Entity) (origin vec, angles physics.Angles, found bool) {
	figure, dressed := w.Figure(e)
	if !dressed {
		return origin, angles, false
	}
	return figure.Joint(armIndex())
}

func armIndex() uint16 {
	index, err := skeleton().Joint(armJoint)
	if err != nil {
		panic(err)
	}
	return index
}
