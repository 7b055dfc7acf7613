package alarm

import (
	"testing"
	"time"
)

func TestASleepLastsItsTimeOrUntilClose(t *testing.T) {
	for _, a := range []Alarm{New(), newPortable()} {
		for _, d := range []time.Duration{-time.Second, 0, 3 * time.Millisecond, time.Millisecond} {
			if began := time.Now(); !a.Sleep(d) || time.Since(began) < d {
				t.Errorf("%T: a sleep of %v ended after %v", a, d, time.Since(began))
			}
		}
		time.AfterFunc(time.Millisecond, a.Close)
		if a.Sleep(time.Hour) || a.Sleep(0) {
			t.Errorf("%T sleeps on after Close", a)
		}
		a.Close()
	}
}
