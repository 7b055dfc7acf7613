// Package schedule orders, runs and times systems. Package ecs is its public face.
package schedule

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Schedule is a list of named systems that take a context C. Mistakes are reported by [Schedule.Order], which
// runs when a server or client starts.
type Schedule[C any] struct {
	name     string
	anchor   string
	systems  []system[C]
	mistakes []error
}

type system[C any] struct {
	node
	run        func(C)
	conditions []func(C) bool
}

// node is what ordering needs to know of a system.
type node struct {
	name   string
	rules  []Option
	shifts bool
	fixed  bool // one of the systems that the schedule started with
	yields bool // it gives up its name to a system that is added later
}

// Option places or describes a system.
type Option struct {
	before, after, reason string
	shifts                bool
}

// Before makes a system run before another.
func Before(system string) Option { return Option{before: system} }

// After makes a system run after another.
func After(system string) Option { return Option{after: system} }

// Shifts marks a system that moves entities into the past while it runs.
func Shifts() Option { return Option{shifts: true} }

// Because gives the reason for a Before or an After, for reports and for the error when it cannot be met.
func (o Option) Because(reason string) Option {
	o.reason = reason
	return o
}

// New returns an empty schedule.
func New[C any](name string) *Schedule[C] { return &Schedule[C]{name: name} }

// Name returns the schedule's name.
func (s *Schedule[C]) Name() string { return s.name }

// Anchor fixes the systems added so far as the frame. Later ones run in the order of adding, just before the
// given system ("" for the end), or as near to there as their options allow.
func (s *Schedule[C]) Anchor(system string) {
	s.anchor = system
	for i := range s.systems {
		s.systems[i].fixed = true
	}
}

// Add appends a system.
func (s *Schedule[C]) Add(name string, run func(C), options ...Option) {
	if at := s.index(name); at >= 0 && s.systems[at].yields {
		s.rename(at, "engine "+name)
	} else if at >= 0 {
		s.mistakes = append(s.mistakes, fmt.Errorf("%s is added twice: rename one, or use Replace", name))
		return
	}

	added := system[C]{node: node{name: name}, run: run}
	for _, option := range options {
		if option.shifts {
			added.shifts = true
		} else {
			added.rules = append(added.rules, option)
		}
	}
	s.systems = append(s.systems, added)
}

// Yield makes a system give up its name to any that is added later. A game may have used the name before the engine did.
func (s *Schedule[C]) Yield(name string) { s.systems[s.index(name)].yields = true }

func (s *Schedule[C]) rename(at int, to string) {
	from := s.systems[at].name
	s.systems[at].name = to
	s.systems[at].yields = false
	for i := range s.systems {
		if !s.systems[i].fixed {
			continue
		}
		for j := range s.systems[i].rules {
			if rule := &s.systems[i].rules[j]; rule.after == from {
				rule.after = to
			} else if rule.before == from {
				rule.before = to
			}
		}
	}
}

// Replace gives a system another function, or with nil stops it from running, and keeps its place.
func (s *Schedule[C]) Replace(name string, run func(C)) {
	if found := s.need(name); found != nil {
		found.run = run
	}
}

// Wrap puts a function round a system, which runs when that calls next.
func (s *Schedule[C]) Wrap(name string, around func(context C, next func(C))) {
	if found := s.need(name); found != nil && found.run != nil {
		next := found.run
		found.run = func(context C) { around(context, next) }
	}
}

// RunIf skips a system whenever the condition is false.
func (s *Schedule[C]) RunIf(name string, condition func(C) bool) {
	if found := s.need(name); found != nil {
		found.conditions = append(found.conditions, condition)
	}
}

// Move puts a system directly before or after another, for an experiment. It drops every constraint that the
// new order breaks, and returns those in words.
func (s *Schedule[C]) Move(name string, to Option) (overridden []string, err error) {
	order, err := s.resolve()
	if err != nil {
		return nil, err
	}
	for _, known := range []string{name, to.before + to.after} {
		if s.index(known) < 0 {
			return nil, s.unknown(known)
		}
	}
	if name == to.before+to.after {
		return nil, fmt.Errorf("%s cannot move next to itself", name)
	}

	order = slices.DeleteFunc(order, func(i int) bool { return s.systems[i].name == name })
	at := slices.Index(order, s.index(to.before+to.after))
	if to.after != "" {
		at++
	}
	order = slices.Insert(order, at, s.index(name))

	moved := make([]system[C], len(order))
	for place, i := range order {
		moved[place] = s.systems[i]
		moved[place].fixed = true
	}
	s.systems = moved

	for place := range moved {
		moved[place].rules = slices.DeleteFunc(slices.Clone(moved[place].rules), func(rule Option) bool {
			broken := (rule.before != "") == (s.index(rule.before+rule.after) < place)
			if broken {
				overridden = append(overridden, moved[place].name+" "+rule.describe())
			}
			return broken
		})
	}

	target := &moved[s.index(name)]
	target.rules = append(target.rules, to.Because("moved by an experiment"))
	return overridden, nil
}

func (s *Schedule[C]) index(name string) int {
	return slices.IndexFunc(s.systems, func(system system[C]) bool { return system.name == name })
}

func (s *Schedule[C]) need(name string) *system[C] {
	i := s.index(name)
	if i < 0 {
		s.mistakes = append(s.mistakes, s.unknown(name))
		return nil
	}
	return &s.systems[i]
}

func (s *Schedule[C]) unknown(name string) error {
	var names []string
	for _, system := range s.systems {
		names = append(names, system.name)
	}
	return fmt.Errorf("there is no system %q: the %s schedule has %s", name, s.name, strings.Join(names, ", "))
}

// Placed is a system in its resolved place.
type Placed struct {
	Name   string
	Why    string // the constraints that put it there
	Shifts bool
}

// Order returns the systems in the order in which they run, or an error that says what to change.
func (s *Schedule[C]) Order() ([]Placed, error) {
	order, err := s.resolve()
	var placed []Placed
	for _, i := range order {
		if system := &s.systems[i]; system.run != nil {
			placed = append(placed, Placed{system.name, system.why(s.anchor), system.shifts})
		}
	}
	return placed, err
}

func (s *Schedule[C]) resolve() ([]int, error) {
	mistakes := slices.Clone(s.mistakes)
	nodes := make([]node, len(s.systems))
	for i, system := range s.systems {
		nodes[i] = system.node
		for _, rule := range system.rules {
			if other := rule.before + rule.after; s.index(other) < 0 {
				mistakes = append(mistakes, fmt.Errorf("%s is placed %s, but %w", system.name, rule.describe(), s.unknown(other)))
			}
		}
	}

	if err := errors.Join(mistakes...); err != nil {
		return nil, fmt.Errorf("%s schedule: %w", s.name, err)
	}
	order, err := sortNodes(nodes, s.index(s.anchor))
	if err != nil {
		return nil, fmt.Errorf("%s schedule: %w", s.name, err)
	}
	return order, nil
}
