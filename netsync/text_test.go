package netsync

import (
	"cmp"
	"testing"
)

func TestNamesKeepSpacesAndJoinersButNoControls(t *testing.T) {
	for typed, want := range map[string]string{"می\u200cرود": "", "山田\u3000太郎": "", "👩\u200d🚀": "", "a\u202eb\x1b\u2028": "a?b??"} {
		if got := NewName(typed).String(); got != cmp.Or(want, typed) {
			t.Errorf("%+q became %+q", typed, got)
		}
	}
}
