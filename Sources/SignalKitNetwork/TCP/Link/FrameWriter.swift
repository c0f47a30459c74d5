import Foundation
import SwiftSignalKit

/// Encodes an outbox's frames a batch at a time, writes them, and tells each sender the result.
final class FrameWriter {
    enum Progress {
        /// Everything that was sent has been written.
        case done
        case more
        /// The socket has no room.
        case blocked
    }

    /// Large enough to make system calls rare, and small enough to stay in the processor's cache.
    private static let batchSize: Int = 128 << 10

    private let outbox: Outbox
    /// Taken from the outbox but not encoded, newest first.
    private var backlog: [Outbox.Item] = []
    private var batch: [UInt8]
    private var written: Int = 0
    /// The senders of the batch, each with the offset at which its frame ends.
    private var senders: Fifo<(end: Int, cost: Int, sender: Subscriber<Never, TCPError>)> = Fifo()

    init(outbox: Outbox, opening: [UInt8]) {
        self.outbox = outbox
        batch = opening
    }

    /// Makes at most one system call.
    func write(to socket: Socket, using framing: inout any Framing) throws(TCPError) -> Progress {
        if written == batch.count {
            if backlog.isEmpty { backlog = outbox.takeAll().reversed() }
            guard !backlog.isEmpty else {
                // Gives back what an unusually large frame took, once smaller ones have followed.
                if batch.capacity > 8 * Self.batchSize, batch.count < 2 * Self.batchSize { (batch, written) = ([], 0) }
                return .done
            }
            encodeBatch(using: &framing)
        }
        if written < batch.count {
            guard let count = try socket.write(batch[written...]) else { return .blocked }
            written += count
        }
        completeWritten()
        return .more
    }

    /// Fails every send that has not been written, oldest first.
    func failAll(with error: TCPError) {
        let waiting: [Outbox.Item] = replace(&backlog, with: []).reversed() + outbox.takeAll()
        (batch, written) = ([], 0)
        while let next = senders.popFirst() { next.sender.putError(error) }
        for item: Outbox.Item in waiting { item.sender.putError(error) }
    }

    private func encodeBatch(using framing: inout any Framing) {
        batch.removeAll(keepingCapacity: true)
        written = 0
        while batch.count < Self.batchSize, let item = backlog.popLast() {
            let start: Int = batch.count
            do {
                if let frame = item.frame { try framing.encode(frame, into: &batch) }
                senders.append((batch.count, item.cost, item.sender))
            } catch {
                batch.removeSubrange(start...)
                outbox.makeRoom(item.cost)
                item.sender.putError(.framing(error))
            }
        }
    }

    private func completeWritten() {
        // Room comes first, for senders that send again as they complete.
        var (count, cost): (Int, Int) = (0, 0)
        senders.forEach { next in
            guard next.end <= written else { return false }
            (count, cost) = (count + 1, cost + next.cost)
            return true
        }
        outbox.makeRoom(cost)
        for _ in 0..<count { senders.popFirst()?.sender.putCompletion() }
    }
}
