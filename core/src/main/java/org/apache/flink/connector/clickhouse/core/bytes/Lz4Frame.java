package org.apache.flink.connector.clickhouse.core.bytes;

import java.io.IOException;
import java.io.OutputStream;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;

/** Writes the frame that lz4-java's stream would. That stream allocates a copy of each block that does not shrink. */
final class Lz4Frame {
    private static final int BLOCK_BYTES = 1 << 18;

    /** The magic number, independent blocks, their size, and the checksum of those two. */
    private static final byte[] HEADER = {0x04, 0x22, 0x4D, 0x18, 0x60, 0x50, (byte) 0xFB};

    private static final int STORED_AS_IT_IS = 1 << 31;

    private Lz4Frame() {}

    static void write(ByteBuf plain, OutputStream out) throws IOException {
        LZ4Compressor compressor = LZ4Factory.fastestInstance().fastCompressor();
        byte[] block = new byte[Integer.BYTES + compressor.maxCompressedLength(Math.min(plain.size(), BLOCK_BYTES))];
        out.write(HEADER);
        for (int left = plain.size(); left > 0; left -= BLOCK_BYTES) {
            int from = plain.size() - left;
            int length = Math.min(left, BLOCK_BYTES);
            int packed = compressor.compress(plain.array(), from, length, block, Integer.BYTES);
            if (packed < length) {
                LittleEndian.setInt(block, 0, packed);
                out.write(block, 0, Integer.BYTES + packed);
            } else {
                LittleEndian.setInt(block, 0, length | STORED_AS_IT_IS);
                out.write(block, 0, Integer.BYTES);
                out.write(plain.array(), from, length);
            }
        }
        out.write(new byte[Integer.BYTES]);
    }
}
