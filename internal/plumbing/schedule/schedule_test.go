package schedule

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type diary struct{ ran []string }

type diarySchedule = Schedule[*diary]

func add(s *diarySchedule, name string, options ...Option) {
	s.Add(name, func(d *diary) { d.ran = append(d.ran, name) }, options...)
}

// frame is A, B, C, with later systems before C.
func frame() *diarySchedule {
	s := New[*diary]("test")
	add(s, "A")
	add(s, "B", After("A"))
	add(s, "C", After("B").Because("it reads B"))
	s.Anchor("C")
	return s
}

func ran(t rapid.TB, s *diarySchedule) string {
	runner, err := s.Build(nil)
	if err != nil {
		t.Fatal(err)
	}
	var d diary
	runner.Run(&d)
	return strings.Join(d.ran, "")
}

func TestOrder(t *testing.T) {
	for want, change := range map[string]func(*diarySchedule){
		"ABxyC": func(s *diarySchedule) { add(s, "x"); add(s, "y") },
		"xABC":  func(s *diarySchedule) { add(s, "x", Before("A")) },
		"ABCx":  func(s *diarySchedule) { add(s, "x", After("C")) },
		"AxBC":  func(s *diarySchedule) { add(s, "x", After("A"), Before("B")) },
		"AByxC": func(s *diarySchedule) { add(s, "x", After("y")); add(s, "y") },
		"AxC":   func(s *diarySchedule) { add(s, "x", Before("B")); s.Replace("B", nil) },
		"AbC":   func(s *diarySchedule) { s.Replace("B", func(d *diary) { d.ran = append(d.ran, "b") }) },
		"AB": func(s *diarySchedule) {
			s.RunIf("B", func(d *diary) bool { return len(d.ran) == 1 })
			s.RunIf("C", func(*diary) bool { return true })
			s.RunIf("C", func(*diary) bool { return false })
		},
	} {
		s := frame()
		change(s)
		if ran(t, s) != want {
			t.Errorf("ran %s, want %s", ran(t, s), want)
		}
	}
}

func TestMistakesSayWhatToChange(t *testing.T) {
	for want, change := range map[string]func(*diarySchedule){
		"A is added twice": func(s *diarySchedule) { add(s, "A") },
		`x is placed after Z, but there is no system "Z": the test schedule has A, B, C, x`: func(s *diarySchedule) { add(s, "x", After("Z")) },
		`no system "Y"`:          func(s *diarySchedule) { s.Replace("Y", nil) },
		"C after B (it reads B)": func(s *diarySchedule) { add(s, "x", After("C"), Before("B")) },
		"x after x":              func(s *diarySchedule) { add(s, "x", After("x")) },
	} {
		s := frame()
		change(s)
		if _, err := s.Build(nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestMoveOverridesOnlyWhatIsInItsWay(t *testing.T) {
	original := frame()
	moved := *original
	overridden, err := moved.Move("C", Before("B"))
	if err != nil || !slices.Equal(overridden, []string{"C after B (it reads B)"}) || ran(t, &moved) != "ACB" {
		t.Errorf("ran %s, overriding %q: %v", ran(t, &moved), overridden, err)
	}
	if order, _ := original.Order(); ran(t, original) != "ABC" || order[2].Why != "after B (it reads B)" {
		t.Errorf("moving a copy changed the original to %v", order)
	}
	for _, to := range []Option{Before("C"), After("Z")} {
		if _, err := frame().Move("C", to); err == nil {
			t.Errorf("%v was accepted", to)
		}
	}
}

func TestCheckFollowsEachSystem(t *testing.T) {
	var d diary
	runner, err := frame().Build(func(system string) { d.ran = append(d.ran, strings.ToLower(system)) })
	if err != nil {
		t.Fatal(err)
	}
	runner.Run(&d)
	runner.SetProfiler(NewProfiler(false, 16))
	runner.Run(&d)
	if strings.Join(d.ran, "") != "AaBbCcAaBbCc" {
		t.Errorf("ran %v", d.ran)
	}
}

func TestConstraintsThatCanHoldDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		possible := rapid.Permutation(strings.Split("abcdefg", "")).Draw(t, "a possible order")
		s := New[*diary]("test")
		var pairs [][2]string
		for _, name := range slices.Sorted(slices.Values(possible)) {
			var options []Option
			for _, other := range rapid.SliceOfN(rapid.SampledFrom(possible), 0, 3).Draw(t, fmt.Sprint("around ", name)) {
				if slices.Index(possible, other) < slices.Index(possible, name) {
					options = append(options, After(other))
					pairs = append(pairs, [2]string{other, name})
				} else if other != name {
					options = append(options, Before(other))
					pairs = append(pairs, [2]string{name, other})
				}
			}
			add(s, name, options...)
		}
		order := ran(t, s)
		for _, pair := range pairs {
			if len(order) != len(possible) || strings.Index(order, pair[0]) > strings.Index(order, pair[1]) {
				t.Fatalf("ran %s, but %s must precede %s", order, pair[0], pair[1])
			}
		}
	})
}

func TestASystemThatComesLateLeavesTheOthersInPlace(t *testing.T) {
	s := frame()
	add(s, "X")
	add(s, "Y", After("C"))
	add(s, "Z")
	if order := ran(t, s); strings.ReplaceAll(order, " ", "") != "ABXZCY" {
		t.Errorf("the order is %v", order)
	}
}
