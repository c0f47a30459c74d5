import Foundation

/// The TCP transports of MTProto. This is framing only: no encryption, obfuscation or quick acknowledgements.
///
/// A client opens its stream with the transport's tag, and a server requires that tag. To a client, a frame that is
/// just a negative 32-bit number is ``FramingError/transport(code:)``; a server sends one as it does any other frame.
public struct MTProtoFraming: Framing {
    /// How frames are laid out.
    public enum Transport: Sendable, CaseIterable {
        /// A length of one or four bytes. A frame's size must be a multiple of 4.
        case abridged
        /// A length of four bytes.
        case intermediate
        /// A length of four bytes, and random padding. A frame's size must be a multiple of 4.
        ///
        /// It adds 0 to 3 bytes, and strips what goes beyond a multiple of 4. Other peers may add up to 15, of which
        /// up to 12 then stay in the frame, because only the message inside knows its own length.
        case paddedIntermediate
        /// A length, a sequence number and a CRC-32.
        case full
    }

    private let transport: Transport
    private let maxFrameSize: Int
    private var role: FramingRole = .client
    private var awaitsTag: Bool = false
    private var sentCount: UInt32 = 0
    private var receivedCount: UInt32 = 0

    /// Creates a framing that refuses, in both directions, frames of more than `maxFrameSize` bytes.
    ///
    /// The limit is at most what the transport can express: just under 64 MiB if abridged, and 2 GiB otherwise.
    public init(_ transport: Transport, maxFrameSize: Int = 1 << 20) {
        self.transport = transport
        self.maxFrameSize = min(max(0, maxFrameSize), transport == .abridged ? 4 * 0xFF_FFFF : Int(Int32.max) - 15)
    }

    private var tag: [UInt8] {
        switch transport {
        case .abridged: [0xEF]
        case .intermediate: [0xEE, 0xEE, 0xEE, 0xEE]
        case .paddedIntermediate: [0xDD, 0xDD, 0xDD, 0xDD]
        case .full: []
        }
    }

    /// Returns the transport's tag for a client, and nothing for a server.
    public mutating func begin(as role: FramingRole) -> [UInt8] {
        self.role = role
        awaitsTag = role == .server
        return role == .client ? tag : []
    }

    // MARK: - Encoding

    /// Appends `frame` with its header, and its padding or checksum.
    public mutating func encode(_ frame: Data, into output: inout [UInt8]) throws(FramingError) {
        let size: Int = frame.count
        guard size <= maxFrameSize else { throw .tooLarge(limit: maxFrameSize) }
        guard size % 4 == 0 || transport == .intermediate || transport == .full else {
            throw .malformed("The \(transport) transport needs a multiple of 4 bytes, but the frame has \(size).")
        }
        switch transport {
        case .abridged:
            let words: UInt32 = UInt32(size / 4)
            if words < 0x7F { output.append(UInt8(words)) } else { output.append(littleEndian: words << 8 | 0x7F) }
            output.append(bytesOf: frame)
        case .intermediate:
            output.append(littleEndian: UInt32(size))
            output.append(bytesOf: frame)
        case .paddedIntermediate:
            // One draw gives the count and the bytes, since each draw can be a system call.
            let random: UInt32 = .random(in: 0 ... .max)
            let padding: UInt32 = random >> 30
            output.append(littleEndian: UInt32(size) + padding)
            output.append(bytesOf: frame)
            for index: UInt32 in 0..<padding { output.append(UInt8(truncatingIfNeeded: random >> (8 * index))) }
        case .full:
            let start: Int = output.count
            output.append(littleEndian: UInt32(size + 12))
            output.append(littleEndian: sentCount)
            output.append(bytesOf: frame)
            output.append(littleEndian: CRC32.checksum(output[start...]))
            sentCount &+= 1
        }
    }

    // MARK: - Decoding

    /// Where a frame lies in the stream.
    private struct Layout {
        let header: Int
        let size: Int
        var trailer: Int = 0
    }

    /// Removes and returns the first frame. A bad length or sequence number is refused before the rest has arrived.
    public mutating func decode(from input: inout ArraySlice<UInt8>) throws(FramingError) -> Data? {
        if awaitsTag { try removeTag(from: &input) }
        guard !awaitsTag, let layout = try layout(of: input) else { return nil }
        // Whatever the limit, there is room for a transport error.
        let mayBeError: Bool = role == .client && errorSizes.contains(layout.size)
        guard layout.size <= maxFrameSize || mayBeError else { throw .tooLarge(limit: maxFrameSize) }
        if transport == .full, let found = input.word(at: 4), found != receivedCount {
            throw .badSequence(expected: receivedCount, found: found)
        }
        let end: Int = layout.header + layout.size
        guard input.count >= end + layout.trailer else { return nil }
        if transport == .full, input.word(at: end) != CRC32.checksum(input.prefix(end)) { throw .badChecksum }
        if mayBeError, let code = input.word(at: layout.header).map(Int32.init(bitPattern:)), code < 0 {
            throw .transport(code: code)
        }
        guard layout.size <= maxFrameSize else { throw .tooLarge(limit: maxFrameSize) }
        receivedCount &+= 1
        return input.removeFrame(at: layout.header, size: layout.size, totalSize: end + layout.trailer)
    }

    /// The sizes that a transport error can have. With padding it is still shorter than any MTProto message.
    private var errorSizes: ClosedRange<Int> { transport == .paddedIntermediate ? 4...16 : 4...4 }

    private mutating func removeTag(from input: inout ArraySlice<UInt8>) throws(FramingError) {
        guard zip(input, tag).allSatisfy({ $0 == $1 }) else {
            throw .malformed("The stream does not begin with the tag of the \(transport) transport.")
        }
        guard input.count >= tag.count else { return }
        input = input.dropFirst(tag.count)
        awaitsTag = false
    }

    /// Reads the first frame's length, or returns `nil` if that has not arrived.
    private func layout(of input: ArraySlice<UInt8>) throws(FramingError) -> Layout? {
        switch transport {
        case .abridged:
            guard let first = input.first else { return nil }
            let words: Int = try withoutQuickAck(UInt32(first), flag: 0x80)
            if words < 0x7F { return Layout(header: 1, size: 4 * words) }
            return input.word(at: 0).map { Layout(header: 4, size: 4 * Int($0 >> 8)) }
        case .intermediate, .paddedIntermediate:
            guard let word = input.word(at: 0) else { return nil }
            let length: Int = try withoutQuickAck(word, flag: 1 << 31)
            let padding: Int = transport == .paddedIntermediate ? length % 4 : 0
            return Layout(header: 4, size: length - padding, trailer: padding)
        case .full:
            guard let word = input.word(at: 0) else { return nil }
            // Servers have been seen to send an error's code where the length belongs.
            if role == .client, word >= 1 << 31 { throw .transport(code: Int32(bitPattern: word)) }
            let length: Int = try withoutQuickAck(word, flag: 1 << 31)
            guard length >= 12 else { throw .malformed("A frame's length is \(length), but must be at least 12.") }
            return Layout(header: 8, size: length - 12, trailer: 4)
        }
    }

    /// A length's top bit is a client's request for a quick acknowledgement, which is ignored, or a server's reply.
    private func withoutQuickAck(_ length: UInt32, flag: UInt32) throws(FramingError) -> Int {
        guard role == .server || length & flag == 0 else {
            throw .malformed("The server sent a quick acknowledgement that was not asked for.")
        }
        return Int(length & ~flag)
    }
}
