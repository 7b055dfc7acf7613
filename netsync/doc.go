// Package netsync holds the values that a game puts on the wire or uses to tune the netcode: time, buttons,
// inline strings and lists, the compensation mode and the switches for each technique.
//
// # Declaring how a field replicates
//
// Components, inputs, events and requests are plain structs. Bools, integers, floats, arrays, nested structs,
// [Name], [Text], [List], [LongList] and [Button] replicate; pointers, slices, strings and maps cannot. A `net` tag
// holds options, separated by commas, and covers everything inside the field. The tag of a blank field (`_ struct{}`)
// covers the whole struct.
//
//	range=LO:HI  the allowed values; one outside is clamped and reported
//	step=0.125   the precision of a float (1/256 by default)
//	bits=N       the precision of an angle (16 by default), or of a float that has a range
//	angle        degrees that wrap, and blend the short way round
//	blend        interpolate between snapshots; other fields step
//	stepped      undo the blend of a field around this one
//	rate=FIELD   code against extrapolation by an earlier field, in units a second
//	owner        send only to the player who controls the entity
//	group        send only to that player and to the players of the entity's group
//	others       send to everyone but that player
//	copy         prediction neither reads nor writes it: a new value causes no replay
//	aim          in an input: taken from the frame that was on screen
//	subtick      in an input: a command says when inside its tick the value changed
//	-            never sent
package netsync
