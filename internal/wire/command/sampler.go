package command

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/internal/wire/schema"
)

// The bits of a netsync.Button.
const (
	buttonDown    = 1
	buttonPressed = 2
)

// maxClicks bounds the frames with a press that can wait for a command; more are merged into the last.
const maxClicks = 4

// Sampler turns a host's frames into commands. A command takes its stamp and aim from the frame on screen, and
// a press keeps those of the frame that was on screen when it was made.
type Sampler struct {
	input     *schema.Type
	held      []int32
	presented Command
	hasFrame  bool
	clicks    ring
	waiting   int
	out       Command
	// timed holds the changes to `subtick` words that no command has reached, oldest first.
	timed []timedChange
}

// NewSampler returns a sampler with nothing held.
func NewSampler(input *schema.Type) *Sampler {
	storage := newRing(3, input)
	return &Sampler{input: input, held: storage[0].Input, presented: storage[1], out: storage[2], clicks: newRing(maxClicks, input)}
}

// Present records the picture that is now on screen, its camera, and the input whose aim it was drawn with.
func (s *Sampler) Present(stamp Stamp, camera Camera, input []int32) {
	s.presented.Stamp = stamp
	s.presented.Camera = camera
	s.hasFrame = true
	copy(s.presented.Input, input)
}

// Frame takes the host's input at a time of the command clock. The stamp and the camera stand in for a host that has
// presented nothing yet.
func (s *Sampler) Frame(input []int32, now float64, stamp Stamp, camera Camera) {
	if !s.hasFrame {
		s.presented.Stamp = stamp
		s.presented.Camera = camera
		copy(s.presented.Input, input)
	}

	var click *Command
	for i := range s.input.Words {
		if word := &s.input.Words[i]; word.Subtick {
			s.time(word, i, input[i], now)
			continue
		}
		if !s.input.Words[i].Button || input[i] == 0 || s.held[i] != 0 {
			continue
		}
		if click == nil {
			click = s.latch()
		}
		click.Input[i] = buttonDown | buttonPressed
	}

	copy(s.held, input)
}

func (s *Sampler) latch() *Command {
	if s.waiting == maxClicks {
		return &s.clicks[maxClicks-1]
	}
	click := &s.clicks[s.waiting]
	s.waiting++
	click.CopyFrom(&s.presented)
	for i := range s.input.Words {
		if s.input.Words[i].Button {
			click.Input[i] = 0
		}
	}
	return click
}

// Next returns the command with the given number, whose tick has so many steps. It is valid until the next call.
func (s *Sampler) Next(number int64, steps int) *Command {
	frame := &s.presented
	if s.waiting > 0 {
		frame = &s.clicks[0]
	}

	s.out.Number = number
	s.out.Stamp = frame.Stamp
	s.out.Extras = Extras{Camera: frame.Camera}
	for i := range s.input.Words {
		switch word := &s.input.Words[i]; {
		case word.Button && !word.Subtick:
			s.out.Input[i] = s.button(i)
		case word.Aim:
			s.out.Input[i] = frame.Input[i]
		default:
			s.out.Input[i] = s.held[i]
		}
	}

	s.takeChanges(number, steps)
	if s.waiting > 0 {
		used := s.clicks[0]
		copy(s.clicks, s.clicks[1:])
		s.clicks[maxClicks-1] = used
		s.waiting--
	}
	return &s.out
}

// button keeps a button up until the command that carries its press, so that it acts on the right frame.
func (s *Sampler) button(word int) int32 {
	for n := range s.waiting {
		if pressed := s.clicks[n].Input[word]; pressed != 0 && n == 0 {
			return pressed
		} else if pressed != 0 {
			return 0
		}
	}
	return min(s.held[word], buttonDown)
}

// MarkPresses gives a bot on the server the presses that a Sampler would find between two inputs.
func MarkPresses(input *schema.Type, previous, words []int32) {
	for i := range input.Words {
		if input.Words[i].Button && words[i] != 0 {
			words[i] = buttonDown
			if previous[i] == 0 {
				words[i] |= buttonPressed
			}
		}
	}
}

// maxTimed bounds the changes that wait while the command clock stands still.
const maxTimed = 64

type timedChange struct {
	at      float64
	word    int
	was, is int32
}

// time notes a change that is as large as a key's. A stick's small ones would cost bytes and show nothing.
func (s *Sampler) time(word *schema.Word, index int, value int32, now float64) {
	was := s.held[index]
	change := math.Abs(float64(value) - float64(was))
	large := word.Button || 2*change >= float64(word.High)
	if change > 0 && large && len(s.timed) < maxTimed {
		s.timed = append(s.timed, timedChange{now, index, was, value})
	}
}

// takeChanges moves the changes that fell before a command's number into that command. It also undoes, in the
// command's input, the changes that came later.
func (s *Sampler) takeChanges(number int64, steps int) {
	due := 0
	for due < len(s.timed) && s.timed[due].at < float64(number) {
		due++
	}

	for _, later := range slices.Backward(s.timed[due:]) {
		s.out.Input[later.word] = later.was
	}

	for _, change := range s.timed[:due] {
		if s.input.Words[change.word].Button && change.is != 0 {
			s.out.Input[change.word] |= buttonPressed
		}
		step := int((change.at - float64(number-1)) * float64(steps))
		if step > 0 && s.out.ChangeCount < MaxChanges {
			s.out.Changes[s.out.ChangeCount] = Change{uint16(min(step, steps-1)), uint8(change.word), change.was}
			s.out.ChangeCount++
		}
	}
	s.timed = slices.Delete(s.timed, 0, due)
}
