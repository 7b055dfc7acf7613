package netsync_test

import (
	"fmt"

	"github.com/hindsight/hindsight/netsync"
)

func ExampleList() {
	var bag netsync.List[int16]
	bag.Append(4)
	bag.Append(7)
	bag.Append(9)
	bag.Delete(1)
	fmt.Println(bag.Items())
	// Output: [4 9]
}

func ExampleNewName() {
	fmt.Println(netsync.NewName("Ada\x1b[31m"))
	// Output: Ada?[31m
}

func ExampleTechniques() {
	var off netsync.Techniques
	err := off.UnmarshalText([]byte("clock-slew, History"))
	fmt.Println(off == netsync.History|netsync.ClockSlew, off, err)
	// Output: true history,clock-slew <nil>
}
