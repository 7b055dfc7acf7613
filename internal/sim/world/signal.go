package world

import "slices"

// Signal tells any number of listeners that something has happened. Its zero value has none.
type Signal[T any] struct{ listeners []*func(T) }

// Listen adds a listener, and returns the function that takes it away.
func (s *Signal[T]) Listen(listener func(T)) (stop func()) {
	s.listeners = append(s.listeners, &listener)
	return func() { // a Raise in progress keeps the old list
		s.listeners = slices.DeleteFunc(slices.Clone(s.listeners), func(other *func(T)) bool { return other == &listener })
	}
}

// Heard reports whether anyone listens.
func (s *Signal[T]) Heard() bool { return len(s.listeners) > 0 }

// Raise calls the listeners, in the order in which they were added.
func (s *Signal[T]) Raise(value T) {
	for _, listener := range s.listeners {
		(*listener)(value)
	}
}
