package netsync

// ListCapacity is the most items that a [List] holds.
const ListCapacity = 16

// List is an inline list. Its zero value is empty. The tag of a List field applies to its items.
type List[T comparable] struct {
	count uint8 `net:"range=0:16,stepped"`
	items [ListCapacity]T
}

// Items returns the list's own storage: changing an item changes the list.
func (l *List[T]) Items() []T { return l.items[:l.count] }

// Append adds an item, or reports false when the list is full.
func (l *List[T]) Append(item T) bool {
	if l.count == ListCapacity {
		return false
	}
	l.items[l.count] = item
	l.count++
	return true
}

// Delete removes the item at an index and keeps the order of the rest.
func (l *List[T]) Delete(index int) {
	items := l.Items()
	_ = items[index]
	copy(items[index:], items[index+1:])
	clear(items[len(items)-1:])
	l.count--
}
