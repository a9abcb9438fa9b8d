import { Bank, Player } from "fsbplay";

const bank = await Bank.open(await (await fetch("demo.fsb")).blob());
await new Promise((clicked) => addEventListener("click", clicked)); // Sound needs a click first.
const player = await Player.open();
const song = await player.load(bank);
const voice = await song.play({ from: { sample: 88200 }, stemGains: [1, 0, 0] });
voice.on("startpoint", ({ index }) => console.log(`section ${index}`));
voice.fadeStem(1, 1, 2); // Bring in the second stem over two seconds.
voice.jump({ startpoint: 3 }, "next-startpoint"); // Change section on the beat.
