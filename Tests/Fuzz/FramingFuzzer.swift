import Foundation

// `.ci/fuzz` compiles this with the sources of the framings.

private let limit = 600

private func framing(_ choice: UInt8) -> any Framing {
    let transports = MTProtoFraming.Transport.allCases
    let index = Int(choice) % (transports.count + 1)
    return index == transports.count
        ? LineFraming(maxFrameSize: limit) : MTProtoFraming(transports[index], maxFrameSize: limit)
}

/// Decodes as a link does, with the bytes arriving in pieces of at most `step`.
private func decode(_ bytes: [UInt8], with fresh: any Framing, as role: FramingRole, step: Int) -> (
    [Data], FramingError?
) {
    var (framing, reader, rest, frames) = (fresh, FrameReader(), bytes[...], [Data]())
    _ = framing.begin(as: role)
    while !rest.isEmpty {
        _ = reader.fill { space in
            let piece = rest.prefix(min(step, space.count))
            space.copyBytes(from: piece)
            rest = rest.dropFirst(piece.count)
            return piece.count
        }
        do {
            while let frame = try reader.next(using: &framing) { frames.append(frame) }
        } catch {
            return (frames, error)
        }
    }
    return (frames, reader.truncation)
}

/// The first three bytes choose the framing, the role and the split. Safe: libFuzzer passes a buffer and its size.
@_cdecl("LLVMFuzzerTestOneInput")
public func fuzz(_ start: UnsafePointer<UInt8>, _ count: Int) -> Int32 {
    guard count >= 3 else { return 0 }
    let (fresh, role, step) = (framing(start[0]), start[1] & 1 == 0 ? FramingRole.client : .server, Int(start[2]) + 1)
    let bytes = Array(UnsafeBufferPointer(start: start + 3, count: count - 3))

    let whole = decode(bytes, with: fresh, as: role, step: .max)
    precondition(whole == decode(bytes, with: fresh, as: role, step: step), "The split changed the result.")
    precondition(whole.0.allSatisfy { $0.count <= limit }, "A frame is over the limit.")

    // Random bytes seldom have a right checksum, so they also serve as frames to send.
    var encoder = fresh
    var stream = encoder.begin(as: .client)
    let frames = bytes.split(separator: start[2], omittingEmptySubsequences: false).map { Data($0) }
    let sent = frames.filter { (try? encoder.encode($0, into: &stream)) != nil }
    precondition(decode(stream, with: fresh, as: .server, step: step) == (sent, nil), "Frames did not survive.")
    return 0
}
