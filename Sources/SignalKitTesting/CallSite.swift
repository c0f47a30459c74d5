import Foundation
import Testing
import XCTest

/// The line of a test that called into the kit, where its failures are reported.
@available(macOS 10.15, iOS 13.0, tvOS 13.0, watchOS 6.0, *)
struct CallSite: Sendable {
    let fileID: String
    let filePath: StaticString
    let line: Int

    init(_ fileID: String, _ filePath: StaticString, _ line: Int) {
        self.fileID = fileID
        self.filePath = filePath
        self.line = line
    }

    func fail(_ message: String) {
        if Test.current != nil {
            let location: SourceLocation = SourceLocation(
                fileID: fileID, filePath: "\(filePath)", line: line, column: 1)
            Issue.record(Comment(rawValue: message), sourceLocation: location)
        } else {
            XCTFail(message, file: filePath, line: UInt(line))
            // XCTest ignores a failure outside a test case, and cannot be asked whether one is running.
            FileHandle.standardError.write(Data("\(fileID):\(line): \(message)\n".utf8))
        }
    }
}
