package sound_test

import (
	"fmt"
	"time"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render/sound"
)

// A boom is a falling thump under noise that grows dull.
func Example() {
	boom := sound.Synthesize(
		sound.Tone{Pitch: sound.Sweep{From: 110, To: 30}, Decay: 500 * time.Millisecond},
		sound.Tone{Wave: sound.Noise, LowPass: sound.Sweep{From: 3000, To: 120}, Drive: 3, Decay: 899 * time.Millisecond},
	)

	mixer := sound.NewMixer() // a game calls sound.Open, to use the speakers
	defer mixer.Close()
	mixer.SetListener(physics.Vec3{}, physics.Angles{Yaw: 90})
	mixer.Play(boom, sound.Options{Position: physics.Vec3{X: 300}, Range: 2000})

	fmt.Println(boom.Duration())
	// Output: 900ms
}
