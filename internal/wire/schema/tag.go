package schema

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// The limits of the options step and bits.
const (
	minStep, maxStep = 1e-9, 1e9
	minBits, maxBits = 2, 30
)

// options are what the tags of a field, and of the fields around it, say.
type options struct {
	ranged                    bool
	low, high, step           float64
	bits                      int
	rate                      string
	angle, blend, copied, aim bool
	subtick                   bool
	classes                   Classes
}

// with returns the options for a field inside o that has the given tag.
func (o options) with(tag string) (options, error) {
	o.rate = ""
	for part := range strings.SplitSeq(tag, ",") {
		key, value, _ := strings.Cut(strings.TrimSpace(part), "=")
		var err error
		switch key {
		case "":
		case "range":
			err = o.parseRange(value)
		case "step":
			o.step, err = strconv.ParseFloat(value, 64)
			if err != nil || !(o.step >= minStep && o.step <= maxStep) {
				err = errors.New("give a positive number, such as step=0.125")
			}
		case "bits":
			o.bits, err = strconv.Atoi(value)
			if err != nil || o.bits < minBits || o.bits > maxBits {
				err = fmt.Errorf("give a number from %d to %d", minBits, maxBits)
			}
		case "rate":
			o.rate = value
		case "angle":
			o.angle = true
		case "blend":
			o.blend = true
		case "stepped":
			o.blend = false
		case "copy":
			o.copied = true
		case "aim":
			o.aim = true
		case "subtick":
			o.subtick = true
		case "owner":
			o.classes &= 1<<Owner | 1<<Recorder
		case "group":
			o.classes &^= 1 << Stranger
		case "others":
			o.classes &^= 1 << Owner
		default:
			err = errors.New("use range, step, bits, angle, blend, stepped, rate, owner, group, others, copy, aim, subtick or -")
		}
		if err != nil {
			return o, fmt.Errorf("bad net option %q: %w", part, err)
		}
	}
	return o, nil
}

func (o *options) parseRange(value string) error {
	lowText, highText, _ := strings.Cut(value, ":")
	low, lowErr := strconv.ParseFloat(lowText, 64)
	high, highErr := strconv.ParseFloat(highText, 64)
	if lowErr != nil || highErr != nil || !(low < high) {
		return errors.New("give the lower bound, then the higher, such as range=0:100")
	}
	if low > 0 || high < 0 {
		return errors.New("the range must hold 0, which is the value of a field that was never set")
	}
	o.ranged = true
	o.low = low
	o.high = high
	return nil
}
