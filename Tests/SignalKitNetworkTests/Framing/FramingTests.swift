import Foundation
import TestSupport
import Testing

@testable import SignalKitNetwork

private func bytes(_ hex: String) -> [UInt8] {
    let digits = Array(hex.filter { $0 != " " })
    return stride(from: 0, to: digits.count, by: 2).map { UInt8(String(digits[$0...$0 + 1]), radix: 16)! }
}

private struct Decoded: Equatable {
    var frames: [Data] = []
    var error: FramingError?
}

extension Framing {
    /// Feeds the pieces in as a link would, and then ends the stream.
    fileprivate func decode(_ pieces: [[UInt8]], as role: FramingRole = .client) -> Decoded {
        var (framing, reader, result) = (self as any Framing, FrameReader(), Decoded())
        _ = framing.begin(as: role)
        for var rest in pieces.map({ $0[...] }) {
            while !rest.isEmpty {
                _ = reader.fill { space in
                    let part = rest.prefix(space.count)
                    space.copyBytes(from: part)
                    rest = rest.dropFirst(part.count)
                    return part.count
                }
                do {
                    while let frame = try reader.next(using: &framing) { result.frames.append(frame) }
                } catch {
                    return Decoded(frames: result.frames, error: error)
                }
            }
        }
        return Decoded(frames: result.frames, error: reader.truncation)
    }

    fileprivate func stream(of frames: [Data], as role: FramingRole = .client) throws -> [UInt8] {
        var framing = self
        var output = framing.begin(as: role)
        for frame in frames { try framing.encode(frame, into: &output) }
        return output
    }

    fileprivate func expectEverySplit(of stream: [UInt8], as role: FramingRole, gives frames: [Data]) {
        let splits = (0...stream.count).map { [Array(stream[..<$0]), Array(stream[$0...])] } + [stream.map { [$0] }]
        #expect(splits.allSatisfy { decode($0, as: role) == Decoded(frames: frames) })
    }
}

struct MTProtoFramingTests {
    private struct Vectors: Decodable {
        let frames: [String]
        let streams: [String: String]
    }

    static let all = MTProtoFraming.Transport.allCases

    @Test(arguments: all) func agreesWithTelethonAtEverySplit(transport: MTProtoFraming.Transport) throws {
        let vectors = try JSONDecoder().decode(Vectors.self, from: Data(contentsOf: fixture("Network/mtproto.json")))
        let (framing, frames) = (MTProtoFraming(transport), vectors.frames.map { Data(bytes($0)) })
        let theirs = bytes(try #require(vectors.streams["\(transport)"]))
        framing.expectEverySplit(of: theirs, as: .server, gives: frames)
        // Padding is random.
        if transport != .paddedIntermediate { #expect(try framing.stream(of: frames) == theirs) }
        #expect(try framing.decode([framing.stream(of: frames, as: .server)]) == Decoded(frames: frames))
    }

    @Test func paddingVaries() throws {
        let framing = MTProtoFraming(.paddedIntermediate)
        #expect(try Set((0..<200).map { _ in try framing.stream(of: [Data()], as: .server).count }) == [4, 5, 6, 7])
    }

    @Test(arguments: all) func theLimitIsExactAndTheHeaderIsEnough(transport: MTProtoFraming.Transport) throws {
        let (framing, fits, over) = (
            MTProtoFraming(transport, maxFrameSize: 1000), Data(count: 1000), Data(count: 1004)
        )
        #expect(try framing.decode([framing.stream(of: [fits])], as: .server) == Decoded(frames: [fits]))
        #expect(throws: FramingError.tooLarge(limit: 1000)) { try framing.stream(of: [over]) }
        let header = try Array(MTProtoFraming(transport).stream(of: [over], as: .server).prefix(4))
        #expect(framing.decode([header]).error == .tooLarge(limit: 1000))
    }

    @Test(arguments: all) func aNegativeNumberFromAServerIsAnError(transport: MTProtoFraming.Transport) throws {
        let (framing, frames) = (MTProtoFraming(transport), [Data(count: 8), Data(bytes("6cfeffff"))])
        #expect(
            try framing.decode([framing.stream(of: frames, as: .server)])
                == Decoded(frames: [frames[0]], error: .transport(code: -404)))
        #expect(try framing.decode([framing.stream(of: frames)], as: .server) == Decoded(frames: frames))
    }

    @Test func everyFlippedBitOfAFullFrameIsRefused() {
        let (framing, sound) = (MTProtoFraming(.full), bytes("10000000 00000000 01020304 420fb5e0"))
        #expect(framing.decode([sound]) == Decoded(frames: [Data([1, 2, 3, 4])]))
        for bit in 0..<sound.count * 8 {
            var damaged = sound
            damaged[bit / 8] ^= 1 << (bit % 8)
            let result = framing.decode([damaged])
            #expect(result.frames == [] && result.error != nil)
            if bit >= 64 { #expect(result.error == .badChecksum) }
        }
        #expect(framing.decode([sound, Array(sound[..<8])]).error == .badSequence(expected: 1, found: 0))
    }

    @Test func brokenRulesAreNamed() {
        func error(_ transport: MTProtoFraming.Transport, _ hex: String, as role: FramingRole) -> String {
            MTProtoFraming(transport).decode([bytes(hex)], as: role).error?.description ?? "none"
        }
        #expect(error(.intermediate, "47", as: .server).contains("does not begin with the tag"))
        #expect(error(.full, "0b000000", as: .server).contains("at least 12"))
        #expect(error(.abridged, "81020304", as: .client).contains("quick acknowledgement"))
        #expect(error(.abridged, "ef 81 01020304", as: .server) == "none")
        #expect(error(.intermediate, "04000000 01", as: .client) == "The stream ended 5 bytes into a frame.")
        #expect(throws: FramingError.self) { try MTProtoFraming(.abridged).stream(of: [Data(count: 5)]) }
    }
}

struct LineFramingTests {
    @Test func everySplitGivesTheSameLines() throws {
        let lines = ["one", "", "two\r", "Đà Nẵng"].map { Data($0.utf8) }
        #expect(try LineFraming().stream(of: lines) == Array("one\n\ntwo\r\nĐà Nẵng\n".utf8))
        try LineFraming().expectEverySplit(of: LineFraming().stream(of: lines), as: .client, gives: lines)
    }

    @Test func aLongLineIsRefusedBeforeItEnds() {
        #expect(
            LineFraming(maxFrameSize: 3).decode([Array("abc\nabcd".utf8)])
                == Decoded(frames: [Data("abc".utf8)], error: .tooLarge(limit: 3)))
    }

    @Test func aFrameCannotHoldTwoLines() {
        #expect(throws: FramingError.self) { try LineFraming().stream(of: [Data("a\nb".utf8)]) }
    }

    @Test func linesLargerThanTheBufferArriveWhole() throws {
        let lines = [1 << 20, 5, 300_000].map { Data(repeating: 65, count: $0) }
        #expect(try LineFraming().decode([LineFraming().stream(of: lines)]) == Decoded(frames: lines))
    }
}
