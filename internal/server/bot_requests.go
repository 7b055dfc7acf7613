package server

import (
	"errors"

	"github.com/hindsight/hindsight/internal/wire/command"
)

var (
	errNotThinking  = errors.New("a bot can ask only while it decides")
	errTooManyAsked = errors.New("the bot has made too many requests in one tick")
)

// BotRequests are what a bot has asked for in this tick.
type BotRequests struct{ waiting []command.Request }

// Ask adds a request, and keeps its words.
func (b *BotRequests) Ask(requestType int, words []int32) error {
	if b == nil {
		return errNotThinking
	}
	if len(b.waiting) == command.MaxRequests {
		return errTooManyAsked
	}
	b.waiting = append(b.waiting, command.Request{Type: requestType, Words: words})
	return nil
}

// NextRequest takes the oldest, or returns nil.
func (b *BotRequests) NextRequest() *command.Request {
	if len(b.waiting) == 0 {
		return nil
	}
	next := &b.waiting[0]
	b.waiting = b.waiting[1:]
	return next
}
