import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.CipherParameters;
import org.bouncycastle.pqc.crypto.faest.FaestKeyGenerationParameters;
import org.bouncycastle.pqc.crypto.faest.FaestKeyPairGenerator;
import org.bouncycastle.pqc.crypto.faest.FaestPublicKeyParameters;
import org.bouncycastle.pqc.crypto.faest.FaestSigner;
import org.bouncycastle.pqc.crypto.util.PrivateKeyFactory;
import org.bouncycastle.pqc.crypto.util.PrivateKeyInfoFactory;
import org.bouncycastle.pqc.crypto.util.PublicKeyFactory;
import org.bouncycastle.pqc.crypto.util.SubjectPublicKeyInfoFactory;

/** Verifies and signs with the files "our-*" of a folder, and leaves "their-*" beside them. */
final class Exchange {
    public static void main(String[] args) throws Exception {
        Path dir = Path.of(args[0]);
        byte[] message = Files.readAllBytes(dir.resolve("message"));
        var ourPublic = PublicKeyFactory.createKey(Files.readAllBytes(dir.resolve("our-public")));
        var ourSecret = PrivateKeyFactory.createKey(Files.readAllBytes(dir.resolve("our-secret")));

        FaestSigner verifier = new FaestSigner();
        verifier.init(false, ourPublic);
        if (!verifier.verifySignature(message, Files.readAllBytes(dir.resolve("our-signature")))) {
            throw new AssertionError("Bouncy Castle refuses our signature");
        }
        Files.write(dir.resolve("signature-with-our-key"), sign(ourSecret, message));

        FaestKeyPairGenerator generator = new FaestKeyPairGenerator();
        var set = ((FaestPublicKeyParameters) ourPublic).getParameters();
        generator.init(new FaestKeyGenerationParameters(new SecureRandom(), set));
        AsymmetricCipherKeyPair pair = generator.generateKeyPair();
        var secretInfo = PrivateKeyInfoFactory.createPrivateKeyInfo(pair.getPrivate());
        var publicInfo = SubjectPublicKeyInfoFactory.createSubjectPublicKeyInfo(pair.getPublic());
        Files.write(dir.resolve("their-secret"), secretInfo.getEncoded());
        Files.write(dir.resolve("their-public"), publicInfo.getEncoded());
        Files.write(dir.resolve("their-signature"), sign(pair.getPrivate(), message));
    }

    private static byte[] sign(CipherParameters key, byte[] message) {
        FaestSigner signer = new FaestSigner();
        signer.init(true, key);
        return signer.generateSignature(message);
    }
}
