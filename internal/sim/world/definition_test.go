package world

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func TestAGameHasALimitedNumberOfComponentTypes(t *testing.T) {
	for _, c := range []struct {
		replicated, local int
		want              string
	}{{40, 160, "<nil>"}, {41, 0, "40 replicated components"}, {40, 161, "the limit is 200"}} {
		r := NewRegistry(reflect.TypeFor[struct{}]())
		for i := range c.replicated + c.local {
			distinct := reflect.StructOf([]reflect.StructField{{Name: fmt.Sprint("F", i), Type: reflect.TypeFor[bool]()}})
			if i < c.replicated {
				r.AddComponent(distinct)
			} else {
				r.AddLocal(distinct)
			}
		}
		if got := fmt.Sprint(r.Err()); !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
