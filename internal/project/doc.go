// Package project holds the tests of the project as a whole: its import directions, its portability and its promises.
package project
