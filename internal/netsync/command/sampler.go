package command

import (
	"github.com/hindsight/hindsight/internal/netsync/schema"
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
}

// NewSampler returns a sampler with nothing held.
func NewSampler(input *schema.Type) *Sampler {
	storage := newRing(3, input)
	return &Sampler{input: input, held: storage[0].Input, presented: storage[1], out: storage[2], clicks: newRing(maxClicks, input)}
}

// Present records the picture that is now on screen, and the input whose aim it was drawn with.
func (s *Sampler) Present(stamp Stamp, input []int32) {
	s.presented.Stamp, s.hasFrame = stamp, true
	copy(s.presented.Input, input)
}

// Frame takes the host's input. stamp stands in for a host that has presented nothing yet.
func (s *Sampler) Frame(input []int32, stamp Stamp) {
	if !s.hasFrame {
		s.presented.Stamp = stamp
		copy(s.presented.Input, input)
	}
	var click *Command
	for i := range s.input.Words {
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

// Next returns the command with the given number, valid until the next call.
func (s *Sampler) Next(number int64) *Command {
	frame := &s.presented
	if s.waiting > 0 {
		frame = &s.clicks[0]
	}
	s.out.Number, s.out.Stamp = number, frame.Stamp
	for i := range s.input.Words {
		switch word := &s.input.Words[i]; {
		case word.Button:
			s.out.Input[i] = s.button(i)
		case word.Aim:
			s.out.Input[i] = frame.Input[i]
		default:
			s.out.Input[i] = s.held[i]
		}
	}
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
			if words[i] = buttonDown; previous[i] == 0 {
				words[i] |= buttonPressed
			}
		}
	}
}
