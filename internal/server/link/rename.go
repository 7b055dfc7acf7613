package link

import (
	"time"

	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/netsync"
)

// renamePeriod is the least time between two changes of one player's name, each of which is sent to everyone.
const renamePeriod = 5 * time.Second

// renaming is a client's wish for another name.
type renaming struct {
	wanted      netsync.Name
	waiting     bool
	allowedTick int64
}

func (l *Link) takeRename(message []byte) error {
	rename, err := control.Decode[control.Rename](message)
	if err != nil {
		return err
	}
	l.renaming.wanted = netsync.NewName(rename.Name)
	l.renaming.waiting = true
	return nil
}

// NextName takes the name that the client last asked for, if a change is due. One that comes too soon waits.
func (l *Link) NextName() (name string, due bool) {
	r := &l.renaming
	if !r.waiting || l.world.Tick() < r.allowedTick {
		return "", false
	}
	r.waiting = false
	r.allowedTick = l.world.Tick() + l.world.Ticks(renamePeriod)
	return r.wanted.String(), true
}
