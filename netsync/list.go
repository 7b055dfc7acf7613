package netsync

import (
	"encoding/json"
	"fmt"
	"slices"
)

// The most items that a [List] and a [LongList] hold.
const (
	ListCapacity     = 16
	LongListCapacity = 64
)

// List is an inline list. Its zero value is empty. The tag of a List field applies to its items.
type List[T comparable] struct {
	count uint8 `net:"range=0:16,stepped"`
	items [ListCapacity]T
}

// Items returns the list's own storage: changing an item changes the list.
func (l *List[T]) Items() []T { return l.items[:l.count] }

// Append adds an item, or reports false when the list is full.
func (l *List[T]) Append(item T) bool { return appendItem(l.items[:], &l.count, item) }

// Delete removes the item at an index and keeps the order of the rest.
func (l *List[T]) Delete(index int) { deleteItem(l.Items(), &l.count, index) }

// MarshalJSON writes the items as an array.
func (l List[T]) MarshalJSON() ([]byte, error) { return json.Marshal(l.Items()) }

// UnmarshalJSON fails if there are too many items.
func (l *List[T]) UnmarshalJSON(text []byte) error { return readItems(l.items[:], &l.count, text) }

// LongList is a [List] with more room. All of that counts towards the limit on the values of a component.
type LongList[T comparable] struct {
	count uint8 `net:"range=0:64,stepped"`
	items [LongListCapacity]T
}

// Items is as [List.Items].
func (l *LongList[T]) Items() []T { return l.items[:l.count] }

// Append is as [List.Append].
func (l *LongList[T]) Append(item T) bool { return appendItem(l.items[:], &l.count, item) }

// Delete is as [List.Delete].
func (l *LongList[T]) Delete(index int) { deleteItem(l.Items(), &l.count, index) }

// MarshalJSON is as [List.MarshalJSON].
func (l LongList[T]) MarshalJSON() ([]byte, error) { return json.Marshal(l.Items()) }

// UnmarshalJSON is as [List.UnmarshalJSON].
func (l *LongList[T]) UnmarshalJSON(text []byte) error { return readItems(l.items[:], &l.count, text) }

func appendItem[T any](room []T, count *uint8, item T) bool {
	if int(*count) == len(room) {
		return false
	}
	room[*count] = item
	*count++
	return true
}

func deleteItem[T any](items []T, count *uint8, index int) {
	_ = items[index]
	*count = uint8(len(slices.Delete(items, index, index+1)))
}

func readItems[T any](room []T, count *uint8, text []byte) error {
	var items []T
	if string(text) != "{}" { // which is how the first release wrote every list
		if err := json.Unmarshal(text, &items); err != nil {
			return err
		}
	}
	if len(items) > len(room) {
		return fmt.Errorf("a list of %d items: the limit is %d", len(items), len(room))
	}
	clear(room)
	*count = uint8(copy(room, items))
	return nil
}
