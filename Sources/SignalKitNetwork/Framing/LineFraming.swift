import Foundation

/// Frames that each end with a line feed, which is not part of the frame. A carriage return is ordinary data.
public struct LineFraming: Framing {
    private static let lineFeed: UInt8 = 0x0A

    private let maxFrameSize: Int
    /// How much of the unfinished line has been searched, so that a line that trickles in takes linear time.
    private var searched: Int = 0

    /// Creates a framing that refuses, in both directions, lines of more than `maxFrameSize` bytes.
    public init(maxFrameSize: Int = 1 << 20) {
        self.maxFrameSize = max(0, maxFrameSize)
    }

    /// Appends `frame` and a line feed. It refuses a frame that contains one.
    public func encode(_ frame: Data, into output: inout [UInt8]) throws(FramingError) {
        guard frame.count <= maxFrameSize else { throw .tooLarge(limit: maxFrameSize) }
        guard frame.withUnsafeBytes(Self.firstLineFeed) == nil else {
            throw .malformed("A line cannot contain a line feed.")
        }
        output.append(bytesOf: frame)
        output.append(Self.lineFeed)
    }

    /// Removes and returns the first line.
    public mutating func decode(from input: inout ArraySlice<UInt8>) throws(FramingError) -> Data? {
        let end: Int? = input.dropFirst(searched).withUnsafeBytes(Self.firstLineFeed).map { searched + $0 }
        guard end ?? input.count <= maxFrameSize else { throw .tooLarge(limit: maxFrameSize) }
        guard let end else {
            searched = input.count
            return nil
        }
        searched = 0
        return input.removeFrame(size: end, totalSize: end + 1)
    }

    /// Safe: `memchr` stays within the buffer, and only an offset leaves.
    private static func firstLineFeed(in bytes: UnsafeRawBufferPointer) -> Int? {
        guard let start = bytes.baseAddress, let found = memchr(start, Int32(lineFeed), bytes.count) else { return nil }
        return UnsafeRawPointer(found) - start
    }
}
