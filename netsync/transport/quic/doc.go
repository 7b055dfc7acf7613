// Package quic carries a game over QUIC: datagrams for state, and one stream
// each way for messages. A server calls [Listen] with an [Identity]; a client
// calls [Dial], which always checks who answered.
//
// Between native ends, datagrams go beside QUIC on its socket, under keys from its
// handshake, and inside it wherever that fails. Each end must keep calling
// ReceiveDatagram for the faster way to stay open.
//
// With [ListenConfig.Browsers] a listener also takes web pages: by WebTransport
// on the same port, or by WebSocket where that fails.
//
// # Limits
//
// [ListenConfig] holds those that an operator may change. These are fixed, for
// each connection:
//
//   - A handshake may take 10 s, and may be silent for 5 s.
//   - The peer may open no stream but the transport's own, with a receive window
//     of 256 KiB. Where browsers are welcome it may open five, within that window.
//   - 1,024 messages or 256 KiB wait in each direction. Beyond that, sending
//     fails with ErrBacklog and receiving holds the peer back.
//   - 128 datagrams wait to be read, and the oldest makes way.
//   - Inside QUIC, new datagrams are dropped while an earlier one has waited 40 ms.
//     Only four a second go to a peer that has fallen silent.
//   - After Close, earlier messages have 2 s to arrive.
//
// # UDP buffers
//
// A busy server loses packets if the system's buffers are small. On Linux, set
// net.core.rmem_max and net.core.wmem_max to 7500000. Listen turns off quic-go's
// warning about this, unless QUIC_GO_DISABLE_RECEIVE_BUFFER_WARNING is set to
// false.
package quic
