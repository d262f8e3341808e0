// Stands in for an identity provider: `node token.mjs maria managers` prints her token, good for an hour.
import { SignJWT } from 'jose';

const [name, ...groups] = process.argv.slice(2);
const token = new SignJWT({ name, groups })
  .setProtectedHeader({ alg: 'HS256' })
  .setSubject(name)
  .setExpirationTime('1h');
console.log(await token.sign(Buffer.from(process.env.JWT_SECRET)));
