package player

import (
	"errors"

	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/wire/command"
)

var errTooManyAsked = errors.New("the bot has made too many requests in one tick")

// Bot is the mind of a player who has no client.
type Bot struct {
	// Think writes the bot's input for this tick. The query's asker is the first entity that it controls.
	Think func(q space.Query, input []int32)

	requests  []command.Request
	dismissed bool
}

// Dismissed reports whether the bot is about to leave.
func (b *Bot) Dismissed() bool { return b.dismissed }

// Ask adds a request to the bot's next command, and keeps its words.
func (b *Bot) Ask(requestType int, words []int32) error {
	if len(b.requests) == command.MaxRequests {
		return errTooManyAsked
	}
	b.requests = append(b.requests, command.Request{Type: requestType, Words: words})
	return nil
}

func (b *Bot) nextRequest() *command.Request {
	if len(b.requests) == 0 {
		return nil
	}
	next := &b.requests[0]
	b.requests = b.requests[1:]
	return next
}
