import Foundation

/// The harmless parts of the file that the Swift runtime's backtracer writes.
///
/// Whatever is not named here is dropped: registers, which can hold short strings, memory, and the fault address, which
/// may be any data that was taken for a pointer. All is optional, so that another runtime's file still gives something.
struct Backtrace: Decodable {
    struct Thread: Decodable {
        let name: String?
        let crashed: Bool?
        let frames: [Frame]?
    }

    struct Frame: Decodable {
        let kind: String?
        let count: Int?
        let address: String?
        let description: String?
        let image: String?
        let sourceLocation: Location?
    }

    struct Location: Decodable {
        let file: String?
        let line: Int?
    }

    struct Image: Decodable {
        let name: String?
        let buildId: String?
        let baseAddress: String?
        let endOfText: String?
    }

    var timestamp: String?
    var description: String?
    var platform: String?
    var architecture: String?
    var threads: [Thread]?
    var images: [Image]?

    /// `fileDate` stands in for a missing timestamp.
    func report(processID: Int32, fileDate: Date, lastLines: [String]) -> CrashReport {
        CrashReport(
            date: (timestamp.flatMap { Timestamp($0.utf8) } ?? Timestamp(fileDate)).date, processID: processID,
            reason: description ?? "Crash with an unreadable backtrace",
            platform: [platform, architecture].compactMap { $0 }.joined(separator: " "),
            threads: (threads ?? []).map { thread in
                CrashReport.Thread(
                    name: thread.name, crashed: thread.crashed ?? false,
                    frames: (thread.frames ?? []).filter { $0.kind != "truncated" }.map(convert))
            }, lastLines: lastLines)
    }

    private func convert(_ frame: Frame) -> CrashReport.Frame {
        let image: Image? = images?.first { $0.name != nil && $0.name == frame.image }
        // On a smashed stack a return address is data, so only one that points into code is kept.
        var offset: UInt64?
        if let address = number(frame.address), let start = number(image?.baseAddress),
            let end = number(image?.endOfText), start <= address, address < end
        {
            offset = address - start
        }
        return CrashReport.Frame(
            symbol: frame.count.map { "(\($0) frames omitted)" } ?? frame.description, image: frame.image,
            buildID: image?.buildId, offset: offset, file: frame.sourceLocation?.file, line: frame.sourceLocation?.line)
    }

    private func number(_ text: String?) -> UInt64? {
        text?.between("0x", "").flatMap { UInt64($0, radix: 16) }
    }
}
