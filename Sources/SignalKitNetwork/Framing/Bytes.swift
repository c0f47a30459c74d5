import Foundation

// Safe: each pointer is used only inside the closure that lends it. Copying through them is one `memcpy`.

extension [UInt8] {
    mutating func append(bytesOf data: Data) {
        data.withUnsafeBytes { append(contentsOf: $0) }
    }

    mutating func append(littleEndian word: UInt32) {
        Swift.withUnsafeBytes(of: word.littleEndian) { append(contentsOf: $0) }
    }
}

extension ArraySlice<UInt8> {
    /// The little-endian word that starts `offset` bytes in, or `nil` if it has not all arrived.
    func word(at offset: Int) -> UInt32? {
        guard count - offset >= 4 else { return nil }
        return UInt32(littleEndian: withUnsafeBytes { $0.loadUnaligned(fromByteOffset: offset, as: UInt32.self) })
    }

    /// Removes `totalSize` bytes, and returns a copy of the `size` of them that start at `offset`.
    mutating func removeFrame(at offset: Int = 0, size: Int, totalSize: Int) -> Data {
        defer { self = dropFirst(totalSize) }
        return withUnsafeBytes { bytes in
            bytes.baseAddress.map { Data(bytes: $0 + offset, count: size) } ?? Data()
        }
    }
}
