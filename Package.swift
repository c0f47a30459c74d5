// swift-tools-version:6.1

import PackageDescription

let package: Package = Package(
    name: "SSignalKit",
    platforms: [.macOS(.v10_13), .iOS(.v13), .tvOS(.v13), .watchOS(.v6)],
    products: [
        .library(name: "SwiftSignalKit", targets: ["SwiftSignalKit"]),
        .executable(name: "username-demo", targets: ["UsernameDemo"]),
    ],
    targets: [
        .target(name: "CSignalKitPrimitives"),
        .target(name: "SwiftSignalKit", dependencies: ["CSignalKitPrimitives"]),
        .executableTarget(name: "UsernameDemo", dependencies: ["SwiftSignalKit"], path: "Examples/UsernameDemo"),
    ],
    swiftLanguageModes: [.v6]
)
