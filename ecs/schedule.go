package ecs

import "github.com/hindsight/hindsight/internal/plumbing/schedule"

// Schedule is a list of named systems that take a context C. A game has three. A mistake in one, such as a name that
// is unknown or an order that cannot be met, is reported when a server or client starts.
type Schedule[C any] schedule.Schedule[C]

// Option places or describes a system.
type Option schedule.Option

// Before makes a system run before another.
func Before(system string) Option { return Option(schedule.Before(system)) }

// After makes a system run after another.
func After(system string) Option { return Option(schedule.After(system)) }

// Shifts marks, for reports, a system that moves entities into the past while it runs.
func Shifts() Option { return Option(schedule.Shifts()) }

// Because gives the reason for a Before or an After, for reports and for the error when it cannot be met.
func (o Option) Because(reason string) Option { return Option(schedule.Option(o).Because(reason)) }

// Add adds a system. Those with no options run in the order of adding.
func (s *Schedule[C]) Add(name string, run func(C), options ...Option) {
	rules := make([]schedule.Option, len(options))
	for i, option := range options {
		rules[i] = schedule.Option(option)
	}
	(*schedule.Schedule[C])(s).Add(name, run, rules...)
}

// Replace gives a system another function, and keeps its place.
func (s *Schedule[C]) Replace(name string, run func(C)) {
	(*schedule.Schedule[C])(s).Replace(name, run)
}

// Wrap puts a function round a system, which keeps its name and place, and runs when that function calls next.
func (s *Schedule[C]) Wrap(name string, around func(context C, next func(C))) {
	(*schedule.Schedule[C])(s).Wrap(name, around)
}

// Remove stops a system from running. Options that name it still hold.
func (s *Schedule[C]) Remove(name string) { s.Replace(name, nil) }

// RunIf skips a system whenever the condition is false.
func (s *Schedule[C]) RunIf(name string, condition func(C) bool) {
	(*schedule.Schedule[C])(s).RunIf(name, condition)
}

// Order returns the names of the systems in the order in which they run, or an error that says what to change.
func (s *Schedule[C]) Order() (names []string, err error) {
	order, err := (*schedule.Schedule[C])(s).Order()
	for _, placed := range order {
		names = append(names, placed.Name)
	}
	return names, err
}
