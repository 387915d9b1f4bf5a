// A simulated player takes quests, and playsense learns what they like and what they can do.
// Run it twice, and it goes on from its save. From the root of the checkout:
//
//   playsense build csharp --out examples/csharp/playsense
//   dotnet run --project examples/csharp
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Playsense;

static class Program
{
    const string SavePath = "player.json";

    static void Main()
    {
        var tags = new Dictionary<string, string[]>();
        var difficulties = new Dictionary<string, double>();
        foreach (string tag in new[] { "combat", "puzzle", "stealth" })
        {
            for (int depth = 1; depth <= 10; depth++)
            {
                tags[$"{tag} {depth}"] = new[] { tag };
                difficulties[$"{tag} {depth}"] = depth;
            }
        }

        using (var content = new Content(tags, difficulties))
        using (var director = File.Exists(SavePath)
            ? Director.FromJson(File.ReadAllText(SavePath), content)
            : new Director(content, target: 0.7, repeat: true, seed: 1))
        {
            var luck = new Random((int)director.Attempts);
            int wins = 0;
            for (int round = 0; round < 60; round++)
            {
                IReadOnlyList<string> offer = director.Offer(3);

                // The game goes here. This player likes puzzles, and gets lost at a depth of about 6.
                string quest = offer.FirstOrDefault(it => tags[it].Contains("puzzle")) ?? offer[luck.Next(offer.Count)];
                bool won = luck.Next(3, 10) > difficulties[quest];

                director.Observe(offer, quest);
                director.Record(quest, won ? 1 : 0);
                if (won) wins++;
            }

            string favourite = director.Likes().OrderByDescending(it => it.Value).First().Key;
            Console.WriteLine($"The player won {wins} of 60, and after {director.Attempts} quests likes {favourite} best.");
            string next = director.Next();
            Console.WriteLine($"Next is {next}. {director.Why(next)}");
            File.WriteAllText(SavePath, director.ToJson(content: false));
        }
    }
}
