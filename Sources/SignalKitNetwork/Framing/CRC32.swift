/// The CRC-32 of zlib and Ethernet, eight bytes at a time.
enum CRC32 {
    /// Eight tables of 256. Table n is the effect of a byte that has n bytes after it.
    private static let tables: [UInt32] = {
        var tables: [UInt32] = (0..<256).map { (byte: UInt32) -> UInt32 in
            (0..<8).reduce(byte) { crc, _ in crc >> 1 ^ (crc & 1 == 0 ? 0 : 0xEDB8_8320) }
        }
        for index: Int in 0..<7 * 256 { tables.append(tables[index] >> 8 ^ tables[Int(tables[index] & 0xFF)]) }
        return tables
    }()

    static func checksum(_ bytes: ArraySlice<UInt8>) -> UInt32 {
        tables.withUnsafeBufferPointer { tables in bytes.withUnsafeBytes { checksum($0, tables: tables) } }
    }

    /// Safe: the loops stay within `bytes`, and each look-up is one byte into one of the eight tables.
    private static func checksum(_ bytes: UnsafeRawBufferPointer, tables: UnsafeBufferPointer<UInt32>) -> UInt32 {
        func effect(of word: UInt32, followedBy count: Int) -> UInt32 {
            let base: Int = count &* 256
            let low: UInt32 = tables[base &+ 768 &+ Int(word & 0xFF)] ^ tables[base &+ 512 &+ Int(word >> 8 & 0xFF)]
            return low ^ tables[base &+ 256 &+ Int(word >> 16 & 0xFF)] ^ tables[base &+ Int(word >> 24)]
        }
        var crc: UInt32 = .max
        var offset: Int = 0
        while bytes.count - offset >= 8 {
            let pair: UInt64 = UInt64(littleEndian: bytes.loadUnaligned(fromByteOffset: offset, as: UInt64.self))
            let (first, second): (UInt32, UInt32) = (UInt32(truncatingIfNeeded: pair), UInt32(pair >> 32))
            crc = effect(of: second, followedBy: 0) ^ effect(of: first ^ crc, followedBy: 4)
            offset += 8
        }
        for byte: UInt8 in bytes[offset...] { crc = crc >> 8 ^ tables[Int((crc ^ UInt32(byte)) & 0xFF)] }
        return ~crc
    }
}
